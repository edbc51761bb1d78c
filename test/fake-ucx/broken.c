int main(void)
{
    return undeclared_in_the_fake;
}
