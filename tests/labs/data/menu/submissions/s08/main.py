balance = 100.0
while True:
    print("1) Deposit  2) Withdraw  3) Balance  4) Quit")
    choice = input("choice> ")
    if choice == "1":
        amount = float(input("amount> "))
        if amount <= 0:
            print("ERROR - amount must be positive.")
        else:
            balance += amount
            print(f"Deposited ${amount:.2f}")
    elif choice == "2":
        amount = float(input("amount> "))
        if amount <= 0:
            print("ERROR - amount must be positive.")
        elif amount > balance:
            print("ERROR - insufficient funds.")
        else:
            balance -= amount
            print(f"Withdrew ${amount:.2f}")
    elif choice == "3":
        print(f"balance = ${balance:.2f}")
    elif choice == "4":
        print("GOODBYE!")
        break
    else:
        print("ERROR - unknown choice.")
