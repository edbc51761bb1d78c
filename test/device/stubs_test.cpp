// UCX 1.20's public device functions, on the host, over both stubs.
#define UCXKIT_STUBS_QUIET
#include <gtest/gtest.h>
#include <ucp/api/device/ucp_device_impl.h>

static_assert(UCXKIT_GDAKI_STUB && UCXKIT_CUDA_IPC_STUB);

class Stubs : public testing::TestWithParam<uct_device_tl_id_t> {
protected:
    void SetUp() override
    {
        endpoint.uct_tl_id = GetParam();
        list.version = UCP_DEVICE_MEM_LIST_VERSION_V1;
        list.mem_list_length = 1;
        list.uct_device_eps[0] = &endpoint;
        list.local_addrs = &local;
        list.remote_addrs = &remote;
        list.lengths = &length;
    }

    uct_device_ep_t endpoint{};
    ucp_device_mem_list_handle_t list{};
    ucp_device_request_t request{};
    void *local = nullptr;
    uint64_t remote = 0;
    size_t length = 8;
};

TEST_P(Stubs, EveryOperationIsUnsupported)
{
    const unsigned index = 0;
    EXPECT_EQ(ucp_device_put_single(&list, 0, 0, 0, 8, 0, 0, &request), UCS_ERR_UNSUPPORTED);
    EXPECT_EQ(ucp_device_counter_inc<UCS_DEVICE_LEVEL_WARP>(&list, 0, 1, 0, 0, 0, &request),
              UCS_ERR_UNSUPPORTED);
    EXPECT_EQ(ucp_device_put_multi<UCS_DEVICE_LEVEL_BLOCK>(&list, 1, 0, 0, nullptr), UCS_ERR_UNSUPPORTED);
    EXPECT_EQ(ucp_device_put_multi_partial<UCS_DEVICE_LEVEL_GRID>(&list, &index, 1, &length, &length, &length,
                                                                  0, 1, 0, 0, 0, &request),
              UCS_ERR_UNSUPPORTED);
    EXPECT_EQ(request.status, UCS_ERR_UNSUPPORTED);
}

TEST_P(Stubs, ProgressEndsARequestAsUnsupported)
{
    request.status = UCS_INPROGRESS;
    request.device_ep = &endpoint;
    EXPECT_EQ(ucp_device_progress_req(&request), UCS_ERR_UNSUPPORTED);
}

INSTANTIATE_TEST_SUITE_P(Transports, Stubs,
                         testing::Values(UCT_DEVICE_TL_RC_MLX5_GDA, UCT_DEVICE_TL_CUDA_IPC));

TEST(Layout, IsTheRealHeaders)
{
    EXPECT_EQ(sizeof(uct_rc_gda_completion_t), 8U);
    EXPECT_EQ(alignof(uct_rc_gda_completion_t), 8U);
    EXPECT_EQ(sizeof(uct_cuda_ipc_completion_t), 1U);
    EXPECT_EQ(sizeof(ucp_device_request_t), 32U);
    EXPECT_EQ(offsetof(ucp_device_request_t, status), 8U);
}
