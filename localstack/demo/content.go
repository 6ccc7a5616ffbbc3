package demo

type product struct {
	Path, Name, SKU, Price string
	Summary, Details       string
}

type article struct {
	Path, Title, Published string
	Summary                string
	Paragraphs             []string
}

var products = []product{
	{
		Path: "/products/gooseneck-kettle", Name: "Gooseneck kettle", SKU: "KT-100", Price: "49.00",
		Summary: "A one-litre steel kettle with a slow, exact pour.",
		Details: "The narrow spout starts at the base, so the stream stays even down to the last cup. It works on gas and induction.",
	},
	{
		Path: "/products/cast-iron-teapot", Name: "Cast-iron teapot", SKU: "TP-210", Price: "64.00",
		Summary: "An enamelled pot that keeps four cups hot for an hour.",
		Details: "Warm it with a splash of hot water first. The basket lifts out, which stops the leaves from stewing.",
	},
	{
		Path: "/products/stoneware-cups", Name: "Stoneware cups", SKU: "CP-320", Price: "22.50",
		Summary: "A pair of 180 ml cups in a sea-green glaze.",
		Details: "Thick walls spare your fingers, and the pale inside shows the colour of the brew. Both can go in the dishwasher.",
	},
	{
		Path: "/products/smoked-black-tea", Name: "Smoked black tea", SKU: "TE-410", Price: "8.90",
		Summary: "Whole leaves dried over pine wood, in a 100 g tin.",
		Details: "Resinous at first and sweet afterwards. Give it boiling water and four minutes, and drink it without milk.",
	},
	{
		Path: "/products/spring-green-tea", Name: "Spring green tea", SKU: "TE-420", Price: "11.40",
		Summary: "The year's first picking, steamed and rolled, in an 80 g pouch.",
		Details: "Grassy and a little savoury. Steep it for one minute at 70 °C; the same leaves are good for three infusions.",
	},
}

var articles = []article{
	{
		Path: "/journal/water-temperature", Title: "How hot should the water be?", Published: "2025-03-04",
		Summary: "Boiling water suits black tea and ruins green.",
		Paragraphs: []string{
			"Heat decides what leaves give up. Sweet and savoury flavours dissolve even in warm water, while the bitter ones need it close to boiling.",
			"Use 70 °C for green tea, 85 °C for oolong and a full boil for black. With no thermometer, pour the water into a cold cup first: each pouring takes off about eight degrees.",
		},
	},
	{
		Path: "/journal/storing-tea", Title: "Keeping tea fresh", Published: "2025-05-19",
		Summary: "Light, air and damp are what make leaves go stale.",
		Paragraphs: []string{
			"Keep tea in a tin with a tight lid, away from the stove and the spice rack. Glass jars look well on a shelf but let the light in.",
			"Green tea is at its best for a few months after opening. Black tea lasts two years, so buy the first in small amounts and the second as you please.",
		},
	},
}

// unlinked is named by the sitemap and by no page.
var unlinked = article{
	Path: "/journal/descaling", Title: "Descaling a kettle", Published: "2024-11-08",
	Summary: "No page links here: a crawler finds this one through the sitemap.",
	Paragraphs: []string{
		"Dissolve a spoonful of citric acid in half a kettle of water, bring it to the boil and leave it for twenty minutes. Rinse twice.",
	},
}

// disallowed is linked from every page, and closed to crawlers by robots.txt.
var disallowed = article{
	Path: "/basket", Title: "Your basket",
	Summary: "It is empty. robots.txt asks crawlers to stay out of this page.",
}
