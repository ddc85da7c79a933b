package main

func Example() {
	main()
	// Output:
	// bank: urgent = yes, because channel = 'phone'
	// shop: urgent = no, because words <= 50
}
