package demo

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
)

// addDownloads serves /downloads, which no page links to, and its PDF. The redesign brings a new edition of that.
func addDownloads(mux *http.ServeMux, look *design) {
	list := indexPages("Downloads", []link{{Path: "/files/delivery.pdf", Text: "Delivery terms"}})
	mux.Handle("GET /downloads", list["1"])
	mux.HandleFunc("GET /files/delivery.pdf", func(w http.ResponseWriter, _ *http.Request) {
		free := 40
		if look.redesigned.Load() {
			free = 55
		}
		w.Header().Set("Content-Type", "application/pdf")
		_, _ = w.Write(PDF("Delivery terms",
			"We pack every order by hand, and send it within two working days.",
			fmt.Sprintf("Delivery is free for orders over %d euros.", free),
			"If a pot or a cup arrives broken, tell us and we will replace it."))
	})
}

// PDF returns a file of one page, with a title above up to 35 short lines. All must be ASCII.
func PDF(title string, lines ...string) []byte {
	escape := strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`).Replace
	var content strings.Builder
	fmt.Fprintf(&content, "BT /F1 20 Tf 72 770 Td 20 TL (%s) Tj T* /F1 11 Tf", escape(title))
	for _, line := range lines {
		fmt.Fprintf(&content, " T* (%s) Tj", escape(line))
	}
	content.WriteString(" ET")
	objects := []string{
		"<< /Type /Catalog /Pages 2 0 R >>",
		"<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
		"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>",
		fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", content.Len(), content.String()),
		"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
		"<< /Title (" + escape(title) + ") >>",
	}
	file := bytes.NewBufferString("%PDF-1.4\n")
	table := fmt.Appendf(nil, "xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		table = fmt.Appendf(table, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(file, "%strailer\n<< /Size %d /Root 1 0 R /Info %d 0 R >>\nstartxref\n%d\n%%%%EOF\n", table, len(objects)+1, len(objects), file.Len())
	return file.Bytes()
}
