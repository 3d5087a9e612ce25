import math

mass = float(input("Mass of one particle (g): "))
count = float(input("Number of particles: "))
budget = float(input("Budget: "))
cost = float(input("Cost: "))
total = mass * count
left = budget - cost
sign = "-" if left < 0 else ""
power = math.log10(total)
digits = 10 ** (power % 1)
print(f"Total mass: {digits:.2f}e{int(power):+03d} g")
print(f"Money left: {sign}${abs(left):.2f}")
