# Whiskey's is that of docs/examples/catalog/competition.yaml. Goods have none.
whiskey:
  ignore: [whisky, whiskey, scotch, single malt, straight, kentucky, distillery]
  synonyms: {cs: cask strength, bib: bottled in bond, px: pedro ximenez}
wine:
  synonyms: {ch: chateau, st: saint}
