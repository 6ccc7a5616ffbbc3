package localstack

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/trawl/trawl/controlplane"
	"github.com/trawl/trawl/fleet"
	"github.com/trawl/trawl/localstack/servers"
)

const (
	// answerWithin is how long a server has to answer. A folder's Postgres and a browser must first start.
	answerWithin = 10 * time.Second
	startWithin  = 2 * time.Minute
	// lowDisk is about what Postgres's write-ahead log alone may take.
	lowDisk = 2 << 30
)

// Verdict is how a check came out.
type Verdict string

// A Warning is about something that only some jobs need, or that is not yet a fault.
const (
	OK      Verdict = "ok"
	Warning Verdict = "warning"
	Failed  Verdict = "FAILED"
	Skipped Verdict = "skipped"
)

// Finding is the result of one check. Unless all is well, Detail says what to do.
type Finding struct {
	Subject, Detail string
	Verdict         Verdict
}

func judged(verdict Verdict, format string, args ...any) Finding {
	return Finding{Verdict: verdict, Detail: fmt.Sprintf(format, args...)}
}

// doctor carries what one check has reached to those that need it.
type doctor struct {
	stages
	Settings
	// folderOK says that the data folder can be used, and inUse that it has a database.
	folderOK, inUse bool
	// reached is the URL of a database that has Trawl's schema.
	reached string
}

// Diagnose checks each thing that the settings lead to, whatever becomes of the others. otherErr is a
// fault in the settings that the caller has read.
func Diagnose(ctx context.Context, settings Settings, otherErr error, report func(Finding)) {
	d := &doctor{stages: newStages(), Settings: settings}
	defer d.Close()
	for _, check := range []struct {
		subject string
		within  time.Duration
		run     func(context.Context) Finding
	}{
		{"Settings", answerWithin, func(context.Context) Finding { return d.checkSettings(otherErr) }},
		{"Data folder", answerWithin, d.checkFolder},
		{"Postgres", startWithin, d.checkPostgres},
		{"Secret key", answerWithin, d.checkKey},
		{"Redis", answerWithin, d.checkRedis},
		{"Queue", answerWithin, d.checkQueue},
		{"Archive", answerWithin, d.checkArchive},
		{"Browser", startWithin, d.checkBrowser},
		{"Warehouse", answerWithin, d.checkWarehouse},
		{"Space", startWithin, d.checkSpace},
	} {
		limited, cancel := context.WithTimeout(ctx, check.within)
		finding := check.run(limited)
		if cancel(); ctx.Err() != nil {
			return
		}
		finding.Subject = check.subject
		report(finding)
	}
}

func (d *doctor) checkSettings(otherErr error) Finding {
	_, err := d.check(Standalone)
	faults := errors.Join(otherErr, err)
	if d.SentryDSN != "" {
		_, err = controlplane.NewSentry(d.SentryDSN)
		faults = errors.Join(faults, err)
	}
	if faults != nil {
		return judged(Failed, "%v", faults)
	}
	return judged(OK, "every variable that is set has a good value")
}

func (d *doctor) checkFolder(context.Context) Finding {
	if d.DatabaseURL != "" && d.RedisURL != "" && d.GCS.Bucket != "" {
		return judged(Skipped, "the variables name every part")
	}
	found, err := servers.Inspect(d.DataDir)
	if errors.As(err, new(*servers.FolderError)) {
		return judged(Failed, "%s", strings.TrimPrefix(err.Error(), "data folder ")) // which is the subject
	}
	dir, _ := filepath.Abs(d.DataDir) // Inspect has done the same.
	state := "is usable"
	for _, err := os.Stat(dir); err != nil; _, err = os.Stat(dir) {
		dir, state = filepath.Dir(dir), "will be made"
	}
	var disk unix.Statfs_t
	if err := errors.Join(unix.Access(dir, unix.W_OK), unix.Statfs(dir, &disk)); err != nil {
		return judged(Failed, "%s is not writable (%v); choose another folder with --data", dir, err)
	}
	d.folderOK, d.inUse = true, found.HasDatabase
	free := float64(disk.Bavail) * float64(disk.Bsize)
	if free < lowDisk {
		return judged(Warning, "%s has only %.1f GB free; make room, or choose another folder with --data", d.DataDir, free/1e9)
	}
	return judged(OK, "%s %s, with %.0f GB free", d.DataDir, state, free/1e9)
}

func (d *doctor) checkBrowser(ctx context.Context) Finding {
	if d.fleetErr != nil {
		return judged(Skipped, "mend the settings first")
	}
	version, err := fleet.Try(ctx, d.Fleet)
	if err != nil {
		return judged(Warning, "%v\nOnly the methods browser and auto need it.", err)
	}
	return judged(OK, "Chromium %s starts", version)
}
