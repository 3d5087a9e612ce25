reading = input("What does the thermometer say? ")
t = float(reading)
if t < 1:
    print("Careful!", reading, "degrees is too cold for the fridge.")
if t > 5:
    print("Careful!", reading, "degrees is too warm for the fridge.")
