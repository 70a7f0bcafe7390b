"""`lagscope forecast`: the pages' answers without a browser."""
