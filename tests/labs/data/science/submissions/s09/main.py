mass = float(input("mass = "))
count = float(input("count = "))
budget = float(input("budget = "))
cost = float(input("cost = "))
total = mass * count
left = budget - cost
sign = "-" if left < 0 else ""
print(f"total mass = {total:.3e} g")
print(f"balance = {sign}${abs(left):.2f}")
