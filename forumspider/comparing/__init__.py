"""`forumspider compare`: three crawls of one forum under one budget."""
