"""The protocol of Carrot2's Document Clustering Server, under /service."""
