"""Splits a bill, with a tip of 15%."""

bill = float(input("Enter the bill: "))
while (people := int(input("How many people? "))) < 1:
    print("There must be at least one.")
tip = bill * 0.15
print(f"Tip: {tip:.2f}")
print(f"Each pays: {bill / people + tip:.2f}")
