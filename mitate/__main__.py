from mitate.cli import main

main()
