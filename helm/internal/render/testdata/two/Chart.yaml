apiVersion: v2
name: two
version: 1.0.0
