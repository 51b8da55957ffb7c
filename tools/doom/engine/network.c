/* No network. Whatever would start a network game ends in one error. The game's headers are
 * left out, so that the entry points that are never meant to run can share a definition. */
#include "doomtype.h"
#include "i_system.h"
#include "idle.h"
#include "net_defs.h"

boolean drone;
boolean net_client_connected;
char *net_client_reject_reason;
net_waitdata_t net_client_wait_data;
net_module_t net_loop_client_module;
net_module_t net_loop_server_module;
net_module_t net_sdl_module;

static void refuse(void)
{
    I_Error("This engine has no network");
}

#define REFUSED(name) void name(void) __attribute__((alias("refuse")))

IDLE(NET_Init, void)
IDLE(NET_BindVariables, void)
IDLE(NET_CL_Run, void)
IDLE(NET_SV_Run, void)
IDLE(NET_CL_Disconnect, void)
IDLE(NET_SV_Shutdown, void)

REFUSED(NET_AddrToString);
REFUSED(NET_CL_Connect);
REFUSED(NET_CL_GetSettings);
REFUSED(NET_CL_SendTiccmd);
REFUSED(NET_CL_StartGame);
REFUSED(NET_DedicatedServer);
REFUSED(NET_FindLANServer);
REFUSED(NET_LANQuery);
REFUSED(NET_MasterQuery);
REFUSED(NET_QueryAddress);
REFUSED(NET_ReferenceAddress);
REFUSED(NET_ReleaseAddress);
REFUSED(NET_SV_AddModule);
REFUSED(NET_SV_Init);
REFUSED(NET_SV_RegisterWithMaster);
REFUSED(NET_WaitForLaunch);
