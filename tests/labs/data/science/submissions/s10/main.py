def dollars(x):
    if x < 0:
        return "-$%.2f" % -x
    return "$%.2f" % x

print("Lab Sample Planner")
m = float(input("Particle mass in grams? "))
n = float(input("How many particles? "))
have = float(input("What is your budget? $"))
price = float(input("What does the sample cost? $"))
grams = m * n
print("The sample weighs %.2E grams and leaves you with %s." % (grams, dollars(have - price)))
