package rules

import "github.com/shoal-engine/shoal/internal/settings"

// bypassPartial stops a partial aggregate that is not reducing its input, whose rows then go straight to the shuffle.
// The operator in package aggregate decides that while it runs, under this rule's setting, so the hook only reports it.
//
//	SELECT session, count(*) FROM clicks GROUP BY session  -- almost every session differs
//
//	Exchange hash session                          Exchange hash session
//	  Aggregate partial count() by session    =>     (each row passes as a group of its own)
//	    Scan clicks                                    Scan clicks
var bypassPartial = Rule{
	Setting:    settings.Rule("adaptive.bypass_partial"),
	AfterStage: reportBypass,
}

func reportBypass(c *Context, s *Stage) error {
	if s.PartialBypassed {
		c.record(s, "partial aggregate bypassed: it was not reducing its input")
	}
	return nil
}
