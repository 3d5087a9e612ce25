# Read a particle's mass, a count, a budget and a cost. Print the total mass in e-notation with at least
# two decimals, and the money left, such as $3.50 or -$3.50. The wording is free.
mass = float(input("Mass of one particle (g): "))
count = float(input("Number of particles: "))
budget = float(input("Budget: "))
cost = float(input("Cost: "))
total = mass * count
left = budget - cost
sign = "-" if left < 0 else ""
print(f"Total mass: {total:.2e} g")
print(f"Money left: {sign}${abs(left):.2f}")
