package audit

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/traceaudit/traceaudit/audit/internal/contain"
	"github.com/traceaudit/traceaudit/audit/internal/find"
	"github.com/traceaudit/traceaudit/schema"
)

// Progress counts an audit's inputs. An input is the files that are read together; most hold one run.
type Progress struct {
	Done, Total int
	// Cached counts those among the done that the cache answered.
	Cached int
}

// pass audits many units at once.
type pass struct {
	auditor
	// cache and observe may be nil.
	cache   *cache
	observe func(Progress)

	mutex    sync.Mutex
	progress Progress
}

// over returns each unit's result, in the units' order.
func (p *pass) over(ctx context.Context, units []*find.Unit) ([]result, error) {
	p.progress = Progress{Total: len(units)}
	p.advance(0, false)
	results := make([]result, len(units))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(p.jobs)
	for i, unit := range units {
		if running.Err() != nil {
			break
		}
		group.Go(func() (err error) {
			results[i], err = p.one(running, unit)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return results, ctx.Err()
}

func (p *pass) one(ctx context.Context, unit *find.Unit) (result, error) {
	entry, cacheable := "", false
	if p.cache != nil {
		entry, cacheable = p.cache.entry(unit)
	}
	if cacheable {
		if runs, found := p.cache.load(entry); found {
			p.advance(1, true)
			return result{runs: runs}, nil
		}
	}
	var r result
	if err := contain.Panic(unit.Path(), func() error {
		r = p.unit(ctx, unit)
		return nil
	}); err != nil {
		r.errors = []schema.InputError{{Path: unit.Path(), Message: err.Error()}}
	}
	// An error may pass, as a dropped connection does, so it is never kept.
	if cacheable && len(r.errors) == 0 {
		if err := p.cache.store(entry, r.runs); err != nil {
			return r, err
		}
	}
	p.advance(1, false)
	return r, nil
}

func (p *pass) advance(done int, cached bool) {
	if p.observe == nil {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.progress.Done += done; cached {
		p.progress.Cached++
	}
	p.observe(p.progress)
}
