#!/usr/bin/env bash
# Has LibreOffice write the test files from their flat sources, into the folder $1 or else beside them.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
out=${1:-$here}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# convert SOURCE FILTER NAME
convert() {
	LC_ALL=C.UTF-8 soffice "-env:UserInstallation=file://$scratch/profile" --headless --convert-to "$2" --outdir "$scratch" "$here/$1" >/dev/null
	mv "$scratch/${1%.*}.${3##*.}" "$out/$3"
}

for kind in odt docx; do convert tender.fodt $kind tender.$kind; done
for kind in ods xlsx; do convert prices.fods $kind prices.$kind; done
for kind in odp pptx; do convert talk.fodp $kind talk.$kind; done
pdf() { echo "pdf:writer_pdf_Export:{\"$1\":{\"type\":\"boolean\",\"value\":\"true\"},\"$2\":{\"type\":\"string\",\"value\":\"secret\"}${3:-}}"; }
convert tender.fodt "$(pdf EncryptFile DocumentOpenPassword)" locked.pdf
convert tender.fodt "$(pdf RestrictPermissions PermissionPassword ',"EnableCopyingOfContent":{"type":"boolean","value":"false"}')" nocopy.pdf
