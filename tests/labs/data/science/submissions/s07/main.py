mass = float(input("Mass of one particle (g): "))
count = float(input("Number of particles: "))
budget = float(input("Budget: "))
cost = float(input("Cost: "))
total = mass * count
left = budget - cost
sign = "-" if left < 0 else ""
print(f"Total mass: {total:.4e} g")
print(f"Money left: {sign}${abs(left):.2f}")
