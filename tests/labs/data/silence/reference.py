# Read a fridge's temperature. Warn that it is too warm above 5, or too cold below 1.
# From 1 to 5, give no reply about it. The wording is free.
temp = float(input("Fridge temperature: "))
if temp > 5:
    print("Warning: too warm")
elif temp < 1:
    print("Warning: too cold")
