from forumspider.cli import main

main()
