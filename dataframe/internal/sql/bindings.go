package sql

import (
	"github.com/shoal-engine/shoal/dataframe/internal/logical"
	"github.com/shoal-engine/shoal/dataframe/types"
	"github.com/shoal-engine/shoal/internal/fault"
)

// Bindings are what a statement takes from outside its text while it is parsed.
type Bindings struct {
	// Params are the literals that stand for :name, and for the nth ? under "n".
	Params map[string]*logical.Term
	// Evaluate computes the argument of IDENTIFIER as a literal. Without it, that must be a string or a parameter.
	Evaluate func(*logical.Term) (*logical.Term, error)
}

// Parsed is a statement, with what it needed of its [Bindings].
type Parsed struct {
	Statement
	UsesBindings   bool // its text alone would not mean the same
	UsesNamed      bool // it has a :name
	UsesPositional bool // it has a ?
}

// ParseWith reads one statement.
func ParseWith(text string, bindings Bindings) (Parsed, error) {
	return parse(text, bindings.Params, func(p *parser) Parsed {
		p.evaluate = bindings.Evaluate
		statement := p.statement()
		for p.accept(";") {
		}
		return Parsed{
			Statement:      statement,
			UsesBindings:   p.paramsUsed+p.evaluated > 0,
			UsesNamed:      p.paramsUsed > p.positional,
			UsesPositional: p.positional > 0,
		}
	})
}

// identifier reads the argument of IDENTIFIER, and parses its value as a name and nothing else.
func (p *parser) identifier() []string {
	site, argument := p.site(), p.expr()
	if argument.Kind != logical.LiteralTerm && p.evaluate != nil {
		var err error
		if argument, err = p.evaluate(argument); err != nil {
			failAt(site, fault.From(err, "NOT_A_CONSTANT_STRING"))
		}
		p.evaluated++
	}
	if argument.Kind != logical.LiteralTerm || argument.Type.Kind != types.KindString || argument.Value.Null {
		failAt(site, fault.New("NOT_A_CONSTANT_STRING", "IDENTIFIER needs a constant string that is not NULL"))
	}
	path, err := ParseName(argument.Value.Text)
	if err != nil {
		failAt(site, fault.From(err, ""))
	}
	p.expect(")")
	return path
}

// textMark is where some text that may be stored begins.
type textMark struct{ at, bindingsUsed int }

func (p *parser) mark() textMark { return textMark{p.at, p.paramsUsed + p.evaluated} }

// checkStorable refuses the text since a mark if it would not mean the same in another session, or if it has a secret.
func (p *parser) checkStorable(start textMark, place string) {
	if p.mark().bindingsUsed > start.bindingsUsed {
		p.unsupported("a parameter or a computed IDENTIFIER in " + place)
	}
	if text := p.since(start.at); Redact(text) != text {
		p.unsupported("a password, or a web address with a query string, in " + place)
	}
}
