"""The model's client, its budget, schemas, file tools and quote checking."""
