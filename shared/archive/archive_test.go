package archive_test

import (
	"crypto/rand"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/trawl/trawl/localstack/test/servertest"
	"github.com/trawl/trawl/localstack/test/servertest/emulatortest"
	"github.com/trawl/trawl/shared/archive"
)

func TestMain(m *testing.M) { servertest.Main(m) }

const objectName = "tenant/website/job/object.warc.gz"

func openFolder(t *testing.T, dir string) archive.Archive {
	folder, err := archive.NewFolder(dir)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, folder.Close()) })
	return folder
}

func openGCS(t *testing.T, host, bucket string) archive.Archive {
	gcs, err := archive.NewGCS(t.Context(), archive.GCSConfig{Bucket: bucket, EmulatorHost: host})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, gcs.Close()) })
	return gcs
}

func newBucket() string { return strings.ToLower(rand.Text()) }

func put(t *testing.T, a archive.Archive, name, data string) string {
	uri, err := a.Put(t.Context(), name, []byte(data))
	require.NoError(t, err)
	return uri
}

func read(t *testing.T, a archive.Archive, uri string, offset, length int) (string, error) {
	reader, err := a.ReadRange(t.Context(), uri, int64(offset), int64(length))
	if err != nil {
		return "", err
	}
	defer reader.Close()
	data, err := io.ReadAll(reader)
	return string(data), err
}

func requireHolds(t *testing.T, a archive.Archive, uri, want string) {
	got, err := read(t, a, uri, 0, len(want))
	require.NoError(t, err)
	require.Equal(t, want, got)
}

func TestContract(t *testing.T) {
	t.Parallel()
	for behaviour, check := range map[string]func(*testing.T, archive.Archive){
		"a range is read exactly or refused": rangeIsExactOrRefused,
		"a put may be repeated":              putMayBeRepeated,
		"a large object is kept whole":       largeObjectIsKeptWhole,
		"unknown URIs are not found":         unknownURIsAreNotFound,
		"names stay inside the archive":      namesStayInside,
		"a stream is whole or absent":        streamIsWholeOrAbsent,
		"an object is opened by name":        objectIsOpenedByName,
		"objects are listed and deleted":     objectsAreListedAndDeleted,
		"a prefix is deleted and no more":    prefixIsDeletedAndNoMore,
	} {
		for name, open := range map[string]func(*testing.T) archive.Archive{
			"folder": func(t *testing.T) archive.Archive { return openFolder(t, t.TempDir()) },
			"gcs":    func(t *testing.T) archive.Archive { return openGCS(t, emulatortest.GCS(t), newBucket()) },
		} {
			t.Run(behaviour+"/"+name, func(t *testing.T) {
				t.Parallel()
				a := open(t)
				require.NoError(t, a.Check(t.Context()))
				check(t, a)
			})
		}
	}
}

func objectIsOpenedByName(t *testing.T, a archive.Archive) {
	require.Equal(t, put(t, a, "lists/a.txt", "whole"), a.URI("lists/a.txt"))
	object, err := a.Open(t.Context(), "lists/a.txt")
	require.NoError(t, err)
	defer object.Close()
	data, err := io.ReadAll(object)
	require.NoError(t, err)
	require.Equal(t, "whole", string(data))
	for _, name := range []string{"lists/b.txt", "lists/b/c.txt"} {
		_, err = a.Open(t.Context(), name)
		require.ErrorIs(t, err, archive.ErrNotFound, name)
	}
}

func rangeIsExactOrRefused(t *testing.T, a archive.Archive) {
	const data = "\x1f\x8b\x08\x00 gzip"
	uri := put(t, a, objectName, data)
	rapid.Check(t, func(rt *rapid.T) {
		offset := rapid.IntRange(-1, len(data)+2).Draw(rt, "offset")
		length := rapid.IntRange(-1, len(data)+2).Draw(rt, "length")
		got, err := read(t, a, uri, offset, length)
		switch {
		case offset < 0 || length < 0:
			require.ErrorContains(rt, err, "negative")
		case offset+length > len(data):
			require.ErrorIs(rt, err, io.ErrUnexpectedEOF)
		default:
			require.NoError(rt, err)
			require.Equal(rt, data[offset:offset+length], got)
		}
	})
}

func putMayBeRepeated(t *testing.T, a archive.Archive) {
	uri := put(t, a, "a name/with ?#%41.gz", "data")
	require.Equal(t, uri, put(t, a, "a name/with ?#%41.gz", "data"))
	requireHolds(t, a, uri, "data")
}

func largeObjectIsKeptWhole(t *testing.T, a archive.Archive) {
	const size = 17 << 20
	got, err := read(t, a, put(t, a, objectName, strings.Repeat("x", size)+"end"), size-1, 4)
	require.NoError(t, err)
	require.Equal(t, "xend", got)
}

func unknownURIsAreNotFound(t *testing.T, a archive.Archive) {
	uri := put(t, a, objectName, "data")
	base := strings.TrimSuffix(uri, objectName)
	for _, unknown := range []string{uri + "x", base, base + "../" + objectName, objectName, "gs://other/" + objectName, ""} {
		_, err := read(t, a, unknown, 0, 1)
		require.ErrorIs(t, err, archive.ErrNotFound, unknown)
	}
}

func namesStayInside(t *testing.T, a archive.Archive) {
	for _, name := range []string{"", ".", "../x", "/x", "a/../../x", "a//b", "a/"} {
		_, err := a.Put(t.Context(), name, []byte("data"))
		require.ErrorContains(t, err, "relative path", name)
	}
}

func streamIsWholeOrAbsent(t *testing.T, a archive.Archive) {
	data := strings.Repeat("x", 5<<20) + "end"
	uri, err := a.PutStream(t.Context(), "job/whole", strings.NewReader(data))
	require.NoError(t, err)
	requireHolds(t, a, uri, data)

	for _, start := range []string{"short", data} {
		_, err = a.PutStream(t.Context(), "job/cut", io.MultiReader(strings.NewReader(start), iotest.ErrReader(iotest.ErrTimeout)))
		require.ErrorIs(t, err, iotest.ErrTimeout)
		_, err = read(t, a, strings.Replace(uri, "whole", "cut", 1), 0, 1)
		require.ErrorIs(t, err, archive.ErrNotFound)
	}
}

func prefixIsDeletedAndNoMore(t *testing.T, a archive.Archive) {
	gone, kept := put(t, a, "tenant/site/job/a", "data"), put(t, a, "tenant/site2/job/a", "data")
	require.NoError(t, a.DeletePrefix(t.Context(), "tenant/site"))
	require.NoError(t, a.DeletePrefix(t.Context(), "tenant/site/"))
	require.Error(t, a.DeletePrefix(t.Context(), ""))
	_, err := read(t, a, gone, 0, 1)
	require.ErrorIs(t, err, archive.ErrNotFound)
	requireHolds(t, a, kept, "data")
}

func objectsAreListedAndDeleted(t *testing.T, a archive.Archive) {
	list := func(prefix string) (names []string) {
		require.NoError(t, a.List(t.Context(), prefix, func(name string) error { names = append(names, name); return nil }))
		return names
	}
	for _, name := range []string{"t/job/a", "t/job/ab", "t/job2/a"} {
		put(t, a, name, name)
	}
	require.ElementsMatch(t, []string{"t/job/a", "t/job/ab"}, list("t/job"))
	require.Empty(t, list("t/none"))
	for range 2 {
		require.NoError(t, a.Delete(t.Context(), "t/job/a"))
	}
	require.ElementsMatch(t, []string{"t/job/ab", "t/job2/a"}, list("t/"))
}
