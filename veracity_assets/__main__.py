from veracity_assets.cli import main

main()
