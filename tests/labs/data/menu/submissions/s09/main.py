def ask_amount(verb):
    return float(input(f"How much would you like to {verb}? "))

print("*** Piggy Bank ***")
money = 100
option = ""
while option != "4":
    print()
    print("1. Deposit")
    print("2. Withdraw")
    print("3. Show balance")
    print("4. Exit")
    option = input("Pick an option (1-4): ")
    if option == "1":
        x = ask_amount("deposit")
        if x != 0:
            money = money + x
            print("You put in $%.2f." % x)
        else:
            print("Please use an amount above zero.")
    elif option == "2":
        x = ask_amount("withdraw")
        if x <= 0:
            print("Please use an amount above zero.")
        elif x <= money:
            money = money - x
            print("You took out $%.2f." % x)
        else:
            print("Sorry, you don't have enough money.")
    elif option == "3":
        print("You have $%.2f in your account." % money)
    elif option != "4":
        print("That is not on the menu.")
print("Thanks for banking with us!")
