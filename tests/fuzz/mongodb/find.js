db.getSiblingDB("a").getCollection('b').find({_id: ObjectId("507f1f77bcf86cd799439011"), n: {$gt: 2 * 3 - 1e3},
  at: new Date("2025-01-31"), s: /^a\/b/i, p: ?, d: NumberDecimal("1.5"), u: UUID("123e4567-e89b-12d3-a456-426614174000"),
  t: Timestamp(1, 2), b: BinData(0, "AA==")}, {a: 1}).sort({a: -1}).skip(1).limit(5).explain() // why
