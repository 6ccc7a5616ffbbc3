package pace

// Classes is the number of priority classes.
const Classes = 3

// Class maps priorities 7–10 to class 0, 4–6 to class 1, and 0–3 to class 2.
func Class(priority int) int {
	switch {
	case priority >= 7:
		return 0
	case priority >= 4:
		return 1
	}
	return 2
}

// Weight is a class's part of the work when all three are busy.
func Weight(class int) float64 {
	return [Classes]float64{0.6, 0.3, 0.1}[class]
}

// minShare keeps a job from being put off so far that it idles long after its rivals have ended.
const minShare = 0.1

// Share returns the part of a host's allowance that a job gets beside rivals of the given
// priorities. Classes divide it by weight; within one, the highest priority takes nearly all.
func Share(priority int, rivals []int) float64 {
	class := Class(priority)
	var busy [Classes]bool
	busy[class] = true
	equals := 1.0
	for _, rival := range rivals {
		busy[Class(rival)] = true
		if rival == priority {
			equals++
		} else if rival > priority && Class(rival) == class {
			return minShare
		}
	}
	total := 0.0
	for c := range Classes {
		if busy[c] {
			total += Weight(c)
		}
	}
	return max(Weight(class)/total/equals, minShare)
}
