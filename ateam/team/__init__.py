"""The solution manager, its jobs, and the runtimes that carry them out.

The search
    search        what the team is asked, and what it answers
    course        one search's numbered `jobs`, dealt by `credit` until a rule of `stopping` is met
    manager       the courses of all open searches
    checkpoint    a journal of results, to go on from
Carrying it out
    runtime       `open_runtime`; it knows each open search as an `errand`
    threads       the runtime in this process; its tasks go to `processes`, which are `children`
    cluster/      the runtime on Ray, whose manager is a `dispatcher`
    parcels       values on their way to another process, with the `user_code` that they need
"""
