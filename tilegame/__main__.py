from tilegame.cli import main

main()
