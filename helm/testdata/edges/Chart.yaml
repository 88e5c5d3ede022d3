apiVersion: v2
name: edges
version: 1.0.0
