// Inside grid_group.
static dim3 dim_clusters() { return __clusterGridDimInClusters(); }
static dim3 cluster_index() { return __clusterIdx(); }
static unsigned long long num_clusters() {
    dim3 __size = dim_clusters();
    return (unsigned long long)__size.x * __size.y * __size.z;
}
static unsigned long long cluster_rank() {
    dim3 __size = dim_clusters(), __index = cluster_index();
    return __index.x + (unsigned long long)__size.x * (__index.y + __size.y * __index.z);
}
