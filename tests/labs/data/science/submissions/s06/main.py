mass = float(input("Mass of one particle (g): "))
count = float(input("Number of particles: "))
budget = float(input("Budget: "))
cost = float(input("Cost: "))
total = mass * count
left = budget - cost
sign = "-" if left < 0 else ""
print(f"{total:.2e}")
print(f"{sign}${abs(left):.2f}")
