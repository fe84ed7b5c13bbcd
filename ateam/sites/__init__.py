"""Learning from tables that stay at their sites. Only kept rows, summaries and scores travel.

The coordinator
    running       `ateam.reduce_sites`, with its `settings`; `simulation` does it for experiments
    network       the one way to reach a site, which counts the bytes and keeps a `journal`
    agreement     one set of columns and classes, with one `spelling` for each word
    federation    the sites' counts and quotas, and the time allowed
    procedure     the steps in order: `consensus` on columns, `sifting` of rows, a `committee`
At a site
    reading       its file, in the agreed form
    part          which of its rows train, weigh and test
    searching     its searches
    answering     its counts and its `scoring`
The outcome
    result        SitesResult and its folder, with a `record` (from `recording`) and a `summary`
"""
