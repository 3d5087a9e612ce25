temp = float(input("Fridge temperature: "))
if temp > 5:
    print("Warning: too warm")
elif temp < 1:
    print("Warning: too cold")
