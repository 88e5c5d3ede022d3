image: shop:1
limit: 10
cache: {enabled: false}
hooks: true
admin: false
