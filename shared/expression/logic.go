package expression

import "errors"

// orNull gives null for code that fails for want of a value, so that logic can go on without it.
func orNull(inner code) code {
	return func(r *run) any {
		outer := r.turn
		defer func() {
			caught := recover()
			if caught == nil {
				return
			}
			if f, ours := caught.(failure); !ours || !errors.Is(f.cause, ErrNull) {
				panic(caught)
			}
			r.turn = outer
			r.spend(16, stepCost) // unwinding is slow
		}()
		return inner(r)
	}
}

// truth checks a condition's value, which as in SQL is true, false, or null for unknown.
func truth(user string, value any) any {
	if value == nil {
		return nil
	}
	return as[bool](user, value)
}

// holds reports whether a condition is known to be true.
func holds(user string, value any) bool { return value != nil && as[bool](user, value) }

func opposite(user string, value any) any {
	if value == nil {
		return nil
	}
	return !as[bool](user, value)
}

// connective is "or" if true decides it, and "and" if false does.
func connective(operator string, decisive bool, left, right code) code {
	left, right = orNull(left), orNull(right)
	return func(r *run) any {
		a := truth(operator, left(r))
		if a == decisive {
			return a
		}
		if b := truth(operator, right(r)); b == decisive || a != nil {
			return b
		}
		return nil
	}
}
