mass = float(input("Mass of one particle (g): "))
count = float(input("Number of particles: "))
budget = float(input("Budget: "))
cost = float(input("Cost: "))
total = mass * count
left = budget - cost
sign = "-" if left < 0 else ""
print(f"{count:g} particles of {mass:g} g weigh {total:.2e} g")
print(f"${budget:.2f} less ${cost:.2f} leaves {sign}${abs(left):.2f}")
print("Happy experimenting!")
