"""JAO's lower bound: the routes as claims files, and the search for their numbers."""
