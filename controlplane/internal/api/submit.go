package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"connectrpc.com/connect"
	"github.com/google/uuid"

	"github.com/trawl/trawl/controlplane/internal/access/auth"
	"github.com/trawl/trawl/controlplane/internal/launch"
	"github.com/trawl/trawl/controlplane/internal/store"
	"github.com/trawl/trawl/controlplane/internal/website"
	"github.com/trawl/trawl/frontier"
	"github.com/trawl/trawl/shared/apijson"
	"github.com/trawl/trawl/shared/config"
	"github.com/trawl/trawl/shared/fault"
	trawlv1 "github.com/trawl/trawl/shared/gen/trawl/v1"
)

// SubmitJobs implements JobService.
func (s *JobService) SubmitJobs(ctx context.Context, req *trawlv1.SubmitJobsRequest) (*trawlv1.SubmitJobsResponse, error) {
	jobs, _, err := s.once(ctx, req, func(call *store.Call) ([]frontier.Job, error) { return s.submitJobs(ctx, req, *call) })
	if err != nil {
		return nil, err
	}
	messages, err := s.jobMessages(ctx, jobs...)
	return &trawlv1.SubmitJobsResponse{Jobs: messages}, err
}

// submitJobs prepares every job before it makes any, so that one bad website stops them all.
func (s *JobService) submitJobs(ctx context.Context, req *trawlv1.SubmitJobsRequest, call store.Call) ([]frontier.Job, error) {
	var faults fault.List
	run := launch.Request{
		Tenant: callerOf(ctx).Tenant, Priority: readPriority(req.Priority, defaultPriority, &faults),
		ScheduledAt: readTime(req.ScheduledAt), Force: req.Force, Markdown: req.Markdown,
	}
	if n := len(req.WebsiteIds); n < 1 || n > maxLimit {
		faults.Add("website_ids", "give from 1 to %d websites, not %d", maxLimit, n)
	} else {
		checkDistinct(req.WebsiteIds, &faults)
	}
	if len(faults) > 0 {
		return nil, blameConfig(faults)
	}
	prepared := make([]frontier.NewJob, len(req.WebsiteIds))
	for i, id := range req.WebsiteIds {
		var err error
		run.Website, run.OnceKey = new(parseID(id)), call.OnceKey(i)
		prepared[i], err = s.Launcher.Prepare(ctx, run)
		if own, ok := errors.AsType[fault.List](err); ok {
			faults.Nest(fault.Index("website_ids", i), own)
		} else if err != nil {
			return nil, refusedSubmission(err, id)
		}
	}
	if len(faults) > 0 {
		return nil, blameConfig(faults)
	}
	// A caller who leaves now must not leave half of the jobs behind.
	ctx = context.WithoutCancel(ctx)
	jobs := make([]frontier.Job, len(prepared))
	for i, job := range prepared {
		var err error
		if jobs[i], err = s.Launcher.Create(ctx, job); call.Key != "" && isOutage(err) {
			return nil, err // a repeat makes the rest
		} else if err != nil {
			for _, made := range jobs[:i] {
				_, _ = s.Frontier.Cancel(ctx, made.Num, "another job of its submission could not be made") // err is the one to report
			}
			return nil, refusedSubmission(err, req.WebsiteIds[i])
		}
	}
	return jobs, nil
}

func checkDistinct(websiteIDs []string, faults *fault.List) {
	places := map[uuid.UUID]int{}
	for i, text := range websiteIDs {
		id := parseID(text)
		if first, repeated := places[id]; !repeated {
			places[id] = i
		} else if id != uuid.Nil {
			faults.Add(fault.Index("website_ids", i), "repeats website_ids[%d]; name each website once", first)
		}
	}
}

// SubmitSeed implements JobService.
func (s *JobService) SubmitSeed(ctx context.Context, req *trawlv1.SubmitSeedRequest) (*trawlv1.SubmitSeedResponse, error) {
	var faults fault.List
	run, schedule := readSeed(req, callerOf(ctx), &faults), &config.Schedule{}
	if req.Schedule != "" {
		schedule = config.ParseSchedule(req.Schedule, "schedule", &faults)
	} else if req.Config != "" {
		if flow := config.ParseWorkflow([]byte(req.Config), "config", &faults); len(faults) == 0 && flow.Schedule != nil && flow.Schedule.IsEnabled() {
			schedule = flow.Schedule
		}
	}
	if len(faults) > 0 {
		return nil, blameConfig(faults)
	}
	jobs, call, err := s.once(ctx, req, func(call *store.Call) ([]frontier.Job, error) {
		run.OnceKey, run.AskedAt = call.OnceKey(0), call.At
		job, scheduleID, err := s.Scheduler.AddSeed(ctx, run, schedule)
		if scheduleID != uuid.Nil {
			call.Schedule = &scheduleID
		}
		return []frontier.Job{job}, err
	})
	if err != nil {
		return nil, refusedSubmission(err, req.WebsiteId)
	}
	messages, err := s.jobMessages(ctx, jobs...)
	if err != nil {
		return nil, err
	}
	if call.Schedule != nil {
		messages[0].ScheduleId = new(call.Schedule.String())
	}
	return &trawlv1.SubmitSeedResponse{Job: messages[0]}, nil
}

func readSeed(req *trawlv1.SubmitSeedRequest, caller auth.Caller, faults *fault.List) launch.Request {
	run := launch.Request{
		Tenant: caller.Tenant, Local: caller.Local, ObeyRobots: caller.Scope < auth.Admin, Config: req.Config, SeedURL: req.SeedUrl,
		Variables: req.Variables, Metadata: req.Metadata, Global: req.GlobalConfig, Force: req.Force,
		Method: req.Method, Browser: req.Browser, Gates: req.Gates, AllowProvider: req.AllowProvider, Markdown: req.Markdown,
		Priority: readPriority(req.Priority, defaultPriority, faults), MaxPages: readMaxPages(req.MaxPages, 0, faults),
	}
	switch {
	case req.WebsiteId == "" && req.Config == "":
		faults.Add("website_id", "give website_id to use a stored website's config, or config to use one inline")
	case req.WebsiteId != "" && req.Config != "":
		faults.Add("website_id", "give website_id or config, not both")
	case req.WebsiteId != "":
		run.Website = new(parseID(req.WebsiteId))
	}
	return run
}

// shownVariables returns a job's variables, with the seed among them if it was submitted as one.
func shownVariables(j frontier.Job) string {
	var variables map[string]json.RawMessage
	seeded := j.SeedURL != nil && (j.JobType == config.TypeSeedTemplate || j.JobType == config.TypeSeedAdhoc)
	if !seeded || json.Unmarshal([]byte(j.Variables), &variables) != nil || variables == nil {
		return j.Variables
	}
	variables["seed_url"] = apijson.AppendString(nil, *j.SeedURL)
	text, _ := json.Marshal(variables) // it holds only JSON
	return string(text)
}

// TriggerWebsite implements JobService.
func (s *JobService) TriggerWebsite(ctx context.Context, req *trawlv1.TriggerWebsiteRequest) (*trawlv1.TriggerWebsiteResponse, error) {
	var faults fault.List
	run := launch.Request{
		Tenant: callerOf(ctx).Tenant, Website: new(parseID(req.WebsiteId)), Manual: true,
		Priority: readPriority(req.Priority, manualPriority, &faults), Variables: req.Variables, Force: req.Force, Markdown: req.Markdown,
	}
	if len(faults) > 0 {
		return nil, blameConfig(faults)
	}
	job, err := s.createOnce(ctx, req, func(onceKey string) (frontier.Job, error) {
		run.OnceKey = onceKey
		return s.Launcher.Launch(ctx, run)
	})
	if err != nil {
		return nil, blameConfig(missingWebsite(err, req.WebsiteId))
	}
	messages, err := s.jobMessages(ctx, job)
	if err != nil {
		return nil, err
	}
	return &trawlv1.TriggerWebsiteResponse{Job: messages[0]}, nil
}

// refusedSubmission explains why no job was made. A website that is named in the body, and not in
// the path, is a fault of the request rather than a missing resource.
func refusedSubmission(err error, websiteID string) error {
	if errors.Is(err, website.ErrNotFound) {
		return &Error{Kind: connect.CodeInvalidArgument, Code: "WEBSITE_NOT_FOUND", Message: fmt.Sprintf("there is no website with the id %.60q", websiteID)}
	}
	return blameConfig(err)
}
