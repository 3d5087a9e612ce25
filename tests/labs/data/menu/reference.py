# A bank account opens with $100. Loop: 1 deposit, 2 withdraw, 3 balance, 4 quit.
# Refuse, with a message, an amount of 0 or less, an overdraft and an unknown choice. The wording is free.
balance = 100.0
while True:
    print("1) Deposit  2) Withdraw  3) Balance  4) Quit")
    choice = input("Choice: ")
    if choice == "1":
        amount = float(input("Amount: "))
        if amount <= 0:
            print("Error: amount must be positive.")
        else:
            balance += amount
            print(f"Deposited ${amount:.2f}")
    elif choice == "2":
        amount = float(input("Amount: "))
        if amount <= 0:
            print("Error: amount must be positive.")
        elif amount > balance:
            print("Error: insufficient funds.")
        else:
            balance -= amount
            print(f"Withdrew ${amount:.2f}")
    elif choice == "3":
        print(f"Balance: ${balance:.2f}")
    elif choice == "4":
        print("Goodbye.")
        break
    else:
        print("Error: unknown choice.")
