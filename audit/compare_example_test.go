package audit_test

import (
	"context"
	"fmt"
	"log"

	"github.com/traceaudit/traceaudit/audit"
)

func ExampleCompare() {
	comparison, err := audit.Compare(context.Background(), []string{"../fixtures/results-table/results.csv"}, audit.CompareOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, group := range comparison.Groups {
		first := group.Rows[0]
		fmt.Println(group.Title, "-", first.Name, first.Figures["goodput_share"].Or(0), first.Cautions)
	}
	// Output:
	// rate 4/s - Swift 0.925 [6% of its requests did not succeed]
	// rate 8/s - Swift 0.75 [24% of its requests did not succeed]
}
