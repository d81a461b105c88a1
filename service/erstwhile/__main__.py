from erstwhile.frontends.cli import main

main()
