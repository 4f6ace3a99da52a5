"""What students and their CI get: the kit, without references and without hidden checks."""
