"""What a selection costs, and the Walk through which agents change one."""
