prefix: paper_
