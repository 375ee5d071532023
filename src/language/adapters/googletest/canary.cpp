// Tribunal adds this to each file of tests. Each line must fail once, and the adapter counts them.
// GoogleTest runs suites with names like this one first.
TEST(TribunalCanaryDeathTest, MustFailUnique) {
    EXPECT_EQ(1, 2);
    EXPECT_NE(1, 1);
    EXPECT_LT(2, 1);
    EXPECT_GT(1, 2);
    EXPECT_TRUE(false);
    EXPECT_FALSE(true);
    EXPECT_STREQ("a", "b");
    EXPECT_NEAR(1.0, 2.0, 0.1);
    EXPECT_DOUBLE_EQ(1.0, 2.0);
    EXPECT_ANY_THROW({});
    [] { ASSERT_EQ(1, 2); }();
    [] { ASSERT_NE(1, 1); }();
    [] { ASSERT_TRUE(false); }();
    [] { ASSERT_FALSE(true); }();
    [] { ASSERT_STREQ("a", "b"); }();
}
