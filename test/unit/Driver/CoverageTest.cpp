#include "Driver/Encoding.h"
#include "Driver/RunScope.h"
#include <gtest/gtest.h>

using namespace cudafix;

namespace {

TEST(Coverage, SurvivesTheCache) {
  const Coverage Sent{{{{"/a.cu", 1, 2}, true}},
                      {{{"/b.cu", 3, 400}, false}},
                      {{{"/c.cu", 5, 6}, "caf\xE9"}}};
  ByteWriter Out;
  encode(Out, Sent);
  ByteReader In(Out.Bytes);
  Coverage Received;
  decode(In, Received);
  EXPECT_TRUE(In.isWhole());
  EXPECT_EQ(Received, Sent);
}

TEST(Coverage, CountsOnlyTheFilesThatTheRunReportsOn) {
  RunRequest Request;
  Plan Project{.Root = "/p", .Scope = {"/p/named.cu"}};
  RunScope Scope(Request, Project);
  const Span Named{"/p/named.cu", 1, 2}, Other{"/p/other.cu", 1, 2};
  EXPECT_EQ(
      Scope.reportedPart({{{Named, true}, {Other, true}},
                          {{Other, false}},
                          {{{}, "whole"}, {Named, "here"}, {Other, "there"}}}),
      (Coverage{{{Named, true}}, {}, {{{}, "whole"}, {Named, "here"}}}));
}

} // namespace
