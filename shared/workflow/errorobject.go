package workflow

// Many APIs answer 200 with an object that tells of an error. This file knows such objects.

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/trawl/trawl/shared/outcome"
)

// envelopeKey is what a key at the top of an answer is for, if it is no data.
type envelopeKey int

const (
	// errorKey tells of an error if it is set, successKey if it is false, and statusKey by its value.
	errorKey envelopeKey = iota + 1
	successKey
	statusKey
	messageKey
	traceKey
)

// envelopeKeys is by plainKey.
var envelopeKeys = map[string]envelopeKey{
	"error": errorKey, "errors": errorKey, "err": errorKey, "errorcode": errorKey, "errcode": errorKey, "errormessage": errorKey,
	"errormsg": errorKey, "errmsg": errorKey, "errordescription": errorKey, "exception": errorKey, "fault": errorKey,
	"success": successKey, "ok": successKey,
	"status": statusKey, "statuscode": statusKey, "code": statusKey, "stat": statusKey,
	"message": messageKey, "msg": messageKey, "detail": messageKey, "reason": messageKey,
	"requestid": traceKey, "traceid": traceKey, "timestamp": traceKey, "path": traceKey, "retryafter": traceKey, "documentationurl": traceKey,
}

var (
	failedStatus = regexp.MustCompile(`(?i)^([45]\d\d|.*(error|fail|busy|unavailable|maintenance|timeout|denied|unauthori[sz]ed|limit|throttl).*)$`)
	wellStatus   = regexp.MustCompile(`(?i)^(none|ok|success|0+|200)$`)
	noMore       = regexp.MustCompile(`(?i)out of (range|bounds)|invalid[ _]page|(no|zero|\b0)[ _](more[ _])?(results|records|items|data|pages)`)
	// trouble outranks noMore and notFound, as in "session not found" and "no data, try again later".
	trouble  = regexp.MustCompile(`(?i)again|later|retry|\brate|quota|throttl|too many|busy|maintenance|unavailable|session|token|api.?key|auth|log.?in|sign.?in|denied|expired`)
	notFound = regexp.MustCompile(`(?i)not[ _]?found|\b404\b|does not exist`)
)

func plainKey(key string) string {
	return strings.ToLower(strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return r
	}, key))
}

// envelope is what the top of an answer says besides its data.
type envelope struct {
	// failed is set if it tells of an error, and bare if the answer holds nothing else.
	failed, bare bool
	// said is its errors, statuses and messages, and values the same without their keys. explains is set if a message is among them.
	said     string
	values   string
	explains bool
}

func envelopeOf(value any) envelope {
	object, _ := value.(map[string]any)
	e, said := envelope{bare: len(object) > 0}, map[string]any{}
	for key, value := range object {
		switch kind := envelopeKeys[plainKey(key)]; kind {
		case 0:
			e.bare = e.bare && !isSet(value)
		case traceKey:
		default:
			said[key], e.values = value, e.values+" "+textOf(value)
			e.explains = e.explains || kind == messageKey && isFilled(value)
			e.failed = e.failed || kind == errorKey && isSet(value) && !wellStatus.MatchString(textOf(value)) ||
				kind == successKey && value == false || kind == statusKey && !isObject(value) && failedStatus.MatchString(textOf(value))
		}
	}
	e.said = jsonOf(said)
	return e
}

// saysNoMore reports whether an answer's envelope says that there are no items, or no such page of them.
func saysNoMore(value any) bool {
	return noMore.MatchString(envelopeOf(value).said)
}

// hasDataPath reports whether the answer has the place where its items would be.
func (e *extraction) hasDataPath() bool {
	items := e.step.extractor.items
	return items != nil && (len(e.page.search.Select(items.path, e.page.value)) > 0 || hasEmptyList(e.page.value))
}

// checkErrorObject fails a JSON answer that tells of an error and has no data. Where that may be an
// empty page of a list, it leaves no rows, and the verdict to the list's rules.
func (e *extraction) checkErrorObject() *Error {
	top := envelopeOf(e.page.value)
	hasData := len(e.unfiltered) > 0 || e.hasData()
	// A step that reads a single object may be after just a message.
	unasked := top.bare && top.explains && (!hasData || e.listed)
	switch {
	case !unasked && (!top.failed || hasData && !top.bare):
		return nil
	case trouble.MatchString(top.values):
	case e.listed && (noMore.MatchString(top.said) || !top.failed && (e.in.Page.Before > 0 || e.hasDataPath())):
		e.rows = nil
		return nil
	case notFound.MatchString(top.said):
		return &Error{outcome.Soft404, fmt.Sprintf("the site answered that there is no such thing: %.200s", e.secrets.Scrub(top.said))}
	}
	return &Error{outcome.ErrorPage, fmt.Sprintf("the site answered with an error in place of data: %.200s", e.secrets.Scrub(top.said))}
}
